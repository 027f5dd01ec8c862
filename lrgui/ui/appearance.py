"""The user's choice of language, theme and palette, and whether they are presenting."""

from dataclasses import dataclass, replace
from functools import cache

from PySide6.QtCore import QLibraryInfo, QLocale, QSize, Qt, QTranslator
from PySide6.QtGui import QGuiApplication

from lrgui.app.persistence.preferences import Preferences
from lrgui.ui import theme, translation

_PRESENTED_SIZE = QSize(920, 520)  # a layout of this size is enlarged to fill the projector's screen


@dataclass(frozen=True)
class Appearance:
    language: str = "system"
    theme: str = "system"
    is_blue_orange: bool = False
    is_presenting: bool = False

    @classmethod
    def remembered(cls, preferences: Preferences) -> "Appearance":
        get = preferences.get
        return cls(get("language", "system"), get("theme", "system"), get("blue_orange", False))

    def remember(self, preferences: Preferences) -> None:
        preferences.set("language", self.language)
        preferences.set("theme", self.theme)
        preferences.set("blue_orange", self.is_blue_orange)


_current = Appearance()


def current() -> Appearance:
    return _current


def use(appearance: Appearance, screen: QSize = _PRESENTED_SIZE) -> None:
    global _current
    _current = appearance
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = system_is_dark if appearance.theme == "system" else appearance.theme == "dark"
    scale = _scale_for(screen) if appearance.is_presenting else 1.0
    theme.use(replace(theme.themed(dark=dark, blue_orange=appearance.is_blue_orange), scale=scale))
    language = appearance.language if appearance.language in translation.LANGUAGES else _system_language()
    if language != translation.language():
        QGuiApplication.removeTranslator(_qt_translator(translation.language()))
        QGuiApplication.installTranslator(_qt_translator(language))
        translation.use(language)


def _scale_for(screen: QSize) -> float:
    """Type and lines are then as large on the wall, whatever the projector's resolution."""
    scale = min(screen.width() / _PRESENTED_SIZE.width(), screen.height() / _PRESENTED_SIZE.height())
    return max(round(scale, 2), 1.0)


def _system_language() -> str:
    spoken = [name[:2] for name in QLocale.system().uiLanguages()]
    return next((code for name in spoken for code in translation.LANGUAGES if code[:2] == name), "en")


@cache
def _qt_translator(language: str) -> QTranslator:
    """For Qt's own file dialogs and context menus."""
    translator = QTranslator()
    translator.load(f"qtbase_{language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    return translator
