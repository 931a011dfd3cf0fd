"""The papers' predictions. Equation numbers are the first paper's unless stated otherwise."""
