"""Neural networks that feed their output back in: models, simulation, measurement and theory."""

import lazy_loader

from .version import VERSION

__version__ = VERSION
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)  # see __init__.pyi
