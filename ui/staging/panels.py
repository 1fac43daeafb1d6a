from studio.layout import ReviewStudioPanel
from ui.context import Context
from ui.side_panels import ModulePanel


def staging_panels(context: Context) -> dict[ReviewStudioPanel, ModulePanel]:
    return {}
