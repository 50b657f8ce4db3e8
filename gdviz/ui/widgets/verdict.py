"""The banner that says what became of a run."""

import html

import streamlit as st

from gdviz.core.run import Run
from gdviz.figures.labels import Labels
from gdviz.workspace.verdicts import HEADLINES, explain


def show_verdict(run: Run, labels: Labels) -> None:
    show_banner(run.verdict, HEADLINES[run.verdict], explain(run, labels))


def show_banner(tone: str, headline: str, sentence: str) -> None:
    text = f"<b>{headline}:</b> {html.escape(sentence)}"
    st.html(f'<p class="gd-verdict gd-{tone}" role="status">{text}</p>')
