"""Every command, in the order of the menus. Menus, keys, buttons and the list of shortcuts all read this."""

from lrgui.ui.commands.edit import EDIT
from lrgui.ui.commands.file import FILE
from lrgui.ui.commands.help import HELP
from lrgui.ui.commands.lessons import LESSONS
from lrgui.ui.commands.train import TRAIN
from lrgui.ui.commands.view import VIEW

MENUS = (FILE, EDIT, TRAIN, VIEW, LESSONS, HELP)
