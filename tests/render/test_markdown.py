"""Markdown is judged by what a CommonMark parser makes of it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.support.command import saved, whyscale
from tests.support.hostile import hostile_cluster
from whyscale.render.markdown import markdown
from whyscale.render.screen import Style, Styled, printable

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
MARKUP = st.text("ab1 \n\\`*_[]()<>|&~#!-+=.:;@$/", min_size=1, max_size=14).filter(
    lambda text: printable(text).strip()
)


def as_html(draw):
    return "".join(PARSER.render(markdown(draw)).split("\n"))


def inlines(source):
    return [token.children for token in PARSER.parse(source) if token.type == "inline"]


def advice(screen):
    screen.say("Do this", indent=3, lead="- ")
    screen.say("risk: some", indent=5)
    screen.say("Apart", indent=3)


def next_steps(screen):
    screen.line("Next: ", Styled("whyscale fix", Style.COMMAND))
    screen.line("      ", Styled("whyscale defrag", Style.COMMAND))


STRUCTURES = {
    "the answer is bold": (lambda s: s.say("8 nodes.", Style.BOLD), "<p><strong>8 nodes.</strong></p>"),
    "a heading keeps its aside": (lambda s: s.heading("1. Web", "a, b"), "<h3>1. Web</h3><p><code>a, b</code></p>"),
    "what is indented under an item belongs to it": (
        advice,
        "<ul><li><p>Do this</p><p>risk: some</p></li></ul><p>Apart</p>",
    ),
    "commands can be copied without what introduces them": (
        next_steps,
        "<p>Next:</p><pre><code>whyscale fixwhyscale defrag</code></pre>",
    ),
    "a line cannot end its code block": (lambda s: s.line("```"), "<pre><code>```</code></pre>"),
    "a mention is code, so nobody is notified": (lambda s: s.say("by @all"), "<p>by <code>@all</code></p>"),
    "an address is code, so it is no link": (lambda s: s.say("www.a.test"), "<p><code>www.a.test</code></p>"),
}


@pytest.mark.parametrize(("draw", "expected"), STRUCTURES.values(), ids=STRUCTURES)
def test_structure(draw, expected):
    assert as_html(draw) == expected


@given(MARKUP)
def test_any_text_comes_back_as_itself(text):
    def draw(screen):
        screen.say(text)
        screen.heading(text)
        screen.say(text, lead="- ")
        screen.table([text], [[text]])

    parsed = inlines(markdown(draw))
    assert {token.type for tokens in parsed for token in tokens} <= {"text", "code_inline"}
    assert ["".join(token.content for token in tokens) for tokens in parsed] == [" ".join(printable(text).split())] * 5


def test_a_hostile_cluster_makes_no_markup(tmp_path):
    objects, settings = hostile_cluster()
    source = whyscale("explain", *saved(tmp_path, *objects, **settings), "-o", "markdown").out
    tokens = [token for tokens in inlines(source) for token in tokens]
    assert {token.type for token in tokens} <= {"text", "code_inline", "strong_open", "strong_close"}
    assert "@all" in [token.content for token in tokens if token.type == "code_inline"]


@pytest.mark.parametrize(
    "words",
    [["fix"], ["defrag"], ["simulate", "--duration=10m"], ["what-if", "--scale", "deploy/backend=2"]],
    ids=" ".join,
)
def test_each_command_has_a_bold_answer(words):
    source = whyscale("demo", "host-port", *words, "-o", "markdown").out
    assert "strong_open" in [token.type for tokens in inlines(source) for token in tokens]


def test_it_says_what_the_terminal_says():
    report = whyscale("demo", "host-port", "-o", "json").json
    said = " ".join(
        token.content for tokens in inlines(whyscale("demo", "host-port", "-o", "markdown").out) for token in tokens
    )
    for sentence in (report["answer"], *(finding["message"] for finding in report["findings"] if finding["nodes"])):
        assert sentence in said
