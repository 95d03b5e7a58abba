"""Points that arrive one at a time, and are labelled at once in bounded memory."""
