"""Seconds as people write them. Tables and charts both need this."""


def as_time(seconds: float) -> str:
    """h:mm:ss, with the fraction of a second if there is one."""
    minutes, rest = divmod(round(abs(seconds), 3), 60)
    text = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{rest:06.3f}".rstrip("0").rstrip(".")
    return f"-{text}" if seconds < 0 else text
