"""Every sentence that judges a result. Each rests on a ``Comparison``, and may find it too close to call.

A sentence claims a difference only if that is both clear and large enough to matter.
"""
