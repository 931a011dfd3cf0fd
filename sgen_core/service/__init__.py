"""Everything that the page computes: cached, within a budget, and queued fairly."""
