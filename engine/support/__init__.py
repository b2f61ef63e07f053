"""What any part may need: errors, options, compiling, number formats, and files as text."""

from .cancellation import Cancelled, Check, carry_on
from .compiling import STACK_BYTES, aside, cache_folder, fused, inline, kernel, record, seldom
from .errors import InputError, place, unknown
from .number_formats import as_typed, cell_text, count, number, read_number, term
from .options import Declared, Option, option
from .relative_paths import as_read_from, as_written_to, is_file
from .round_ranges import power_above, round_range
from .text_files import RESOURCES, built_in, read_bytes, read_text, replacing, write_text
from .text_tables import (
    NUMBER,
    Row,
    check_even,
    counts_up,
    csv_text,
    filled_rows,
    list_rows,
    separator,
)
from .toml_comments import with_comments
from .toml_files import kind_of, parse_toml, write_toml
