"""An audit of `check` on generated candidates. Only `verdicts.py` and `__main__.py` import Axiomatics."""
