"""The reader of the numbers that code compares with."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lwcbench.inputs.constants import constants_of_text


@pytest.mark.parametrize(
    "text",
    [
        "if (adlen >= 0xff00UL)",
        "if (65280 < n)",
        "while (n > (1 << 16) - (1 << 8))",
        "#define LIMIT \\\r\n (255 * BLOCK)\r\n#define BLOCK 256\r\nif (n == LIMIT)",
        "enum { A = 0177400 }; x = n != A;",
        "static const size_t most = (size_t)65'280;\nn = MIN(n, most);",
        "uint8_t buffer[65280];\nif (n <= sizeof buffer)",
        "case UINT64_C(65280):",
        ".equ MOST, 0xFF00\n cmp r3, #MOST",
        "assign is_last = count == 16'hFF_00;",
    ],
)
def test_a_number_is_found_however_it_is_written(text):
    assert 65280 in constants_of_text(text).compared


def test_comments_strings_tables_and_conditions_of_the_preprocessor_hold_no_lengths():
    text = """/* RFC 8439 < 9000 */ // n > 2019
        #if __STDC_VERSION__ >= 199901L
        puts("n < 4000");
        const short table[] = {1001, 1002, 1003, 1004, 1005, 1006, 1007, 0};
        x = y >> 12 & 0xFFF; p->a = q;"""
    found = constants_of_text(text)
    assert (found.compared, found.others) == (set(), {12, 0xFFF})


@given(st.integers(1, 1 << 20), st.sampled_from(["{}", "{:#x}u", "0{:o}", "{:#b}", "({} + 0) * 1"]))
def test_any_length_is_found(number, form):
    assert number in constants_of_text(f"if (a && n == {form.format(number)}) x();").compared


@given(st.text("0189xXbu'_ ()<>=+-*/\\\n\"#;,[]aA.") | st.text())
def test_any_text_is_read(text):
    found = constants_of_text(f"#define A {text}\nif (A < {text})")
    assert all(0 < number <= 1 << 33 for number in found.compared | found.others)
