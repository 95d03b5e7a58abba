"""What pages and the canvas show of a document. Nothing here changes one."""
