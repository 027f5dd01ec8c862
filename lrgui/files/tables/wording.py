from lrgui.common.wording import about_file, line_numbers, listing, row_count, shortened

__all__ = ["about_file", "line_numbers", "listing", "row_count", "shortened"]
