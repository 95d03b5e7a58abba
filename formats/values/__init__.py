"""What a file's values stand for: times, meanings, positions, colours and ids."""
