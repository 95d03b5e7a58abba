"""Networks of friends and foes, in which a negative weight is a hostile tie."""
