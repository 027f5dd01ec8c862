"""Words for the user, kept as a template and its arguments so that the window can translate them."""


class Message:
    """A `str.format` template with named arguments. An argument may itself be a Message."""

    def __init__(self, template: str, /, **arguments: object) -> None:
        self.template = template
        self.arguments = arguments

    def __str__(self) -> str:
        return self.template.format(**self.arguments)

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"


class Phrase(str):
    """Words that serve as data too, such as "column 3": English to the program, translated on screen."""

    message: Message

    @classmethod
    def of(cls, message: Message) -> "Phrase":
        phrase = cls(message)
        phrase.message = message
        return phrase


class InputError(ValueError):
    """Input that cannot be used. The message names the cause."""

    def __init__(self, template: str, /, **arguments: object) -> None:
        super().__init__(template)
        self.message = Message(template, **arguments)

    def __str__(self) -> str:
        return str(self.message)
