from studio.layout import ReviewStudioPanel
from ui.context import Context
from ui.side_panels import ModulePanel


def assisting_panels(context: Context) -> dict[ReviewStudioPanel, ModulePanel]:
    return {}
