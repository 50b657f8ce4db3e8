"""Settings as the query of a link."""

from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

from gdviz.workspace.settings import DEFAULTS, VALUE_TYPES, Settings

FORMAT = "1"


def read_query(query: Mapping[str, str], base: Settings = DEFAULTS) -> tuple[Settings, list[str]]:
    """The settings, and a notice for each value that had to be passed over."""
    values, notices = {}, []
    if query.get("v", FORMAT) != FORMAT:
        notices.append("This link comes from another version of gdviz, so some of it may be lost.")
    for name in (name for name in VALUE_TYPES if name in query):
        value_type, text = VALUE_TYPES[name], query[name]
        try:
            value = value_type.read(text)
        except ValueError:
            value = text
        if value_type.allows(value):
            values[name] = value
        else:
            shown = text if len(text) <= 30 else text[:30] + "…"
            notices.append(
                f"The setting {name}={shown} was passed over: it must be {value_type.wanted}."
            )
    return replace(base, **values), notices


def split_query(text: str) -> dict[str, str]:
    """The values in a query. A later one replaces an earlier one."""
    return dict(parse_qsl(text, keep_blank_values=True))


def settings_of(query: str, base: Settings = DEFAULTS) -> Settings:
    """For a query that is known to be sound, such as a preset's or a checked lesson's."""
    return read_query(split_query(query), base)[0]


def short_query(settings: Settings) -> dict[str, str]:
    """What differs from the defaults, for the address bar."""
    return {
        name: value_type.write(value)
        for name, value_type in VALUE_TYPES.items()
        if (value := getattr(settings, name)) != getattr(DEFAULTS, name)
    }


def full_query(settings: Settings) -> str:
    """Every setting, so that a later change of defaults cannot alter the link."""
    values = {
        name: value_type.write(getattr(settings, name)) for name, value_type in VALUE_TYPES.items()
    }
    return urlencode({"v": FORMAT, **values}, safe=",")
