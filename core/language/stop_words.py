"""Words that say nothing of a sentence's subject."""

_COMMON = """
    a about after again all also am an and any are as at be because been before being both but by can could d did do
    does doing don each for from had has have he her here him his how i if in into is it its just ll m me might more
    most my of off on or other our out over please re s she should so some such t than that the their them then there
    these they this those through to too under until up us ve very was we were what when where which while who why
    will with would you your
"""
# A claim is compared without these. A search needs them: "may" is a month, and "user" a table.
STOP_WORDS = frozenset(f"{_COMMON} let may must no not now once only own same user users".split())
QUERY_STOP_WORDS = f"{_COMMON} during having hers kind many much type whom whose"
