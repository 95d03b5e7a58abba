"""Each visitor's open documents, and how they are saved, shared and kept within memory."""
