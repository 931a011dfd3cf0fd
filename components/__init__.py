"""The pages: controls, panels and callbacks. They compute only through `sgen_core.service`."""
