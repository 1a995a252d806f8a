"""Project Wycheproof's JSON files. Of their many kinds, the operations take AeadTest and MacTest.

Flat files have the same fields, with no groups and a boolean `valid` for the result.
"""

from lwcbench.base.vocabulary import Inputs, Operation, Vector
from lwcbench.inputs.vectors.files.contents import AeadCase, Contents, HashCase, MacCase, Misfit
from lwcbench.inputs.vectors.files.json_tests import JsonTest, names_in_use


def recognises(tests: list[JsonTest]) -> bool:
    return any((t.has("result") or t.has("valid")) and not t.has("tgId") for t in tests)


def read(tests: list[JsonTest]) -> Contents:
    declared = any(test.get("type") == "AeadTest" for test in tests)
    if declared or {"iv", "aad", "ct", "tag"} <= names_in_use(tests):
        return Contents(Operation.AEAD, [_aead_case(test) for test in tests])
    names = names_in_use(tests)
    if "msg" in names and "key" not in names and (output := names & {"digest", "md"}):
        return Contents(Operation.HASH, [_hash_case(test, min(output)) for test in tests])
    if {"key", "msg", "tag"} <= names and not names & {"iv", "ct"}:
        return Contents(Operation.AUTH, [_mac_case(test) for test in tests])
    return Contents.of_no_operation(len(tests))


def _result(test: JsonTest) -> str:
    if test.has("valid") and not test.has("result"):
        return "valid" if test.flag("valid", True) else "invalid"
    return test.word("result", ("valid", "invalid", "acceptable"))


def _hash_case(test: JsonTest, output: str) -> HashCase | Misfit:
    vector = Vector(test.label, Inputs(test.hex("msg")), test.hex(output))
    return HashCase(vector) if _result(test) == "valid" else Misfit.KIND


def _aead_case(test: JsonTest) -> AeadCase | Misfit:
    result = _result(test)
    key, nonce, ad, message, body, tag = map(test.hex, ("key", "iv", "aad", "msg", "ct", "tag"))
    if result == "acceptable":
        return Misfit.EITHER
    valid = result == "valid"
    if valid:  # an invalid test may break its group's sizes on purpose
        for name in ("key", "iv", "tag"):
            test.whole_bytes(name, f"{name}Size")
    inputs = Inputs(message if valid else b"", ad, key, nonce)
    return AeadCase(Vector(test.label, inputs, body + tag, valid), tag_bytes=len(tag))


def _mac_case(test: JsonTest) -> MacCase | Misfit:
    result, inputs = _result(test), Inputs(test.hex("msg"), key=test.hex("key"))
    vector = Vector(test.label, inputs, test.hex("tag"), result == "valid")
    return Misfit.EITHER if result == "acceptable" else MacCase(vector)
