from lrgui.ui.panels.step.panel import StepPanel

__all__ = ["StepPanel"]
