"""What the learning and teaching pages need: seeds, tables as points, faces and lessons."""
