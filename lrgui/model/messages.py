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


class InputError(ValueError):
    """Input that cannot be used. The message names the cause."""

    def __init__(self, template: str, /, **arguments: object) -> None:
        super().__init__(template)
        self.message = Message(template, **arguments)

    def __str__(self) -> str:
        return str(self.message)
