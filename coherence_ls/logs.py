"""The log file. It never holds the user's text."""

import logging
import os
from contextlib import suppress
from logging.handlers import RotatingFileHandler

from coherence_ls.paths import log_file


def start_logging() -> None:
    logging.raiseExceptions = False  # a full disk must not put tracebacks on the screen
    logging.getLogger().addHandler(logging.NullHandler())  # pygls logs whole messages, and with them the text
    os.environ.setdefault("HF_HUB_VERBOSITY", "critical")  # it reports each retry; a failed download gets one message
    logger = logging.getLogger("coherence_ls")
    logger.setLevel(logging.INFO)
    with suppress(OSError):
        log_file().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_file(), maxBytes=1_000_000, backupCount=1, encoding="utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s %(process)d %(levelname)s %(message)s"))
        logger.addHandler(handler)
