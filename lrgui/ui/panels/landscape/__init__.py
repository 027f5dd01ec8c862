"""The Landscape tab: loss contours over two weights, with the path that training takes across them."""

from lrgui.ui.panels.landscape.panel import LandscapePanel
from lrgui.ui.panels.landscape.plot import LandscapePlot
from lrgui.ui.panels.landscape.sampling import prepared

__all__ = ["LandscapePanel", "LandscapePlot", "prepared"]
