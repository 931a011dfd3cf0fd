"""The one kind of error that is meant for the user. Any other is a fault of the program."""


class RefusalError(ValueError):
    """Input that cannot be used, or work past a limit. The message says why, in plain words.

    Examples
    --------
    >>> try:
    ...     sg.example_series("lorentz")
    ... except sg.RefusalError as error:
    ...     print(error)
    name must be henon, lorenz, logistic, loop, torus, white or red, not 'lorentz'
    """
