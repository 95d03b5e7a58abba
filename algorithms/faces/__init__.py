"""Faces in pictures, as points for the online learner. Finding them needs the extra ``faces``."""
