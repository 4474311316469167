"""What is worked out from a fit: diagnostics, selection, validation and other ways to fit.

It returns plain data. Long work takes a function `show`, and tells it what fraction is done.
"""
