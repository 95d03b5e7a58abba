"""The degree-corrected block model: the grouping with which a graph takes the least room to describe."""
