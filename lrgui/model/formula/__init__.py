"""R's notation for a model, such as `low ~ age + log(lwt)`. It is parsed, and never run as code.

parser (text to values) -> formula (the label and the terms) -> expression (arithmetic on columns)
"""
