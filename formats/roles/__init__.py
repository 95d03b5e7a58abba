"""What each column of a table is: an end, the time, the kind or the weight. Also, whether rows are arcs.

Each role has an ordered list of rules. A rule returns a Choice with its reason, or None to leave it to the
next. The import preview shows the reason beside the menu that overrules it.
"""
