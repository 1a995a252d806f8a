"""ACVP vector sets, whole or as a prompt and its answers. Their lengths are in bits."""

import dataclasses

from lwcbench.base.vocabulary import Inputs, Operation, Vector
from lwcbench.inputs.vectors.files.contents import AeadCase, Contents, HashCase, MacCase, Misfit
from lwcbench.inputs.vectors.files.json_tests import JsonTest, names_in_use

_CUSTOMISATIONS = {"customization", "customizationhex", "functionname"}
_HASH_INPUTS = {"msg", "largemsg"}
_HASH_ANSWERS = {"md", "resultsarray"}


def read(tests: list[JsonTest]) -> Contents:
    names = names_in_use(tests)
    _refuse_half_a_set(tests, names)
    if "key" in names and names & {"aad", "ad"}:
        return Contents(Operation.AEAD, [_aead_case(test, names) for test in tests])
    if names & _CUSTOMISATIONS:  # of cSHAKE and its like, which take two strings
        return Contents.of_no_operation(len(tests))
    if {"key", "mac"} <= names and (message := names & {"msg", "message"}):
        return Contents(Operation.AUTH, [_mac_case(test, min(message)) for test in tests])
    if names & _HASH_INPUTS and names & _HASH_ANSWERS:
        operation = Operation.CXOF if "cs" in names else Operation.HASH
        return Contents(operation, [_hash_case(test, "cs" in names) for test in tests])
    return Contents.of_no_operation(len(tests))


def are_answers(tests: list[JsonTest]) -> bool:
    answers = {"tcid", "testpassed", "pt", "ct", "tag", "iv", "mac", "outlen", *_HASH_ANSWERS}
    return names_in_use(tests) <= answers


def belong_together(prompt: list[JsonTest], answers: list[JsonTest]) -> bool:
    """NIST's sample sets all have one vsId, so their other names count too."""
    first, second = prompt[0].vector_set, answers[0].vector_set
    shared = first.keys() & second.keys() & {"vsid", "algorithm", "mode", "revision"}
    return all(first[name] == second[name] for name in shared)


def answered(prompt: list[JsonTest], answers: list[JsonTest]) -> list[JsonTest]:
    by_label = {test.label: test for test in answers}
    for tests, others, lacks in ((prompt, answers, "answer"), (answers, prompt, "prompt")):
        labels = {test.label for test in others}
        if lone := next((test for test in tests if test.label not in labels), None):
            raise lone.damage(f"{lone.label} has no {lacks} in {others[0].own.path}")
    return [dataclasses.replace(test, answer=by_label[test.label].own) for test in prompt]


def is_prompt(tests: list[JsonTest]) -> bool:
    names = names_in_use(tests)
    return not are_answers(tests) and not any(map(_has_answer, tests)) and "result" not in names


def _has_answer(test: JsonTest) -> bool:
    is_both_ways = test.has("ct") and test.has("pt")
    return is_both_ways or any(map(test.has, ("testPassed", "valid", "mac", *_HASH_ANSWERS)))


def _refuse_half_a_set(tests: list[JsonTest], names: set[str]) -> None:
    only_answers = are_answers(tests)
    only_messages = names <= {"tcid", "len", "outlen", "cs", "cslen", *_HASH_INPUTS}
    only_aead_inputs = names & {"aad", "ad"} and not any(
        test.has("testPassed") or (test.has("ct") and test.has("pt")) for test in tests
    )
    if only_answers or only_messages or (only_aead_inputs and names & {"pt", "ct"}):
        raise tests[0].damage(
            "these tests lack their inputs or their answers; "
            "give both prompt.json and expectedResults.json, or internalProjection.json"
        )


def _is_single_call(test: JsonTest) -> bool:
    """Not a Monte Carlo chain, and not a message of gigabytes given by its pattern."""
    return not (test.has("resultsArray") or test.has("largeMsg") or test.get("testType") == "MCT")


def _aead_case(test: JsonTest, names: set[str]) -> AeadCase | Misfit:
    if not _is_single_call(test):
        return Misfit.CHAIN
    if test.flag("deferred", False):
        return Misfit.KIND
    is_masked = test.flag("supportsNonceMasking", False) or test.get("secondKey")
    valid = test.flag("testPassed", True)
    nonce_name = "nonce" if "nonce" in names else "iv"
    ad_name = "ad" if "ad" in names else "aad"
    has_payload = bool(names & {"pt", "ct"})

    key = test.whole_bytes("key", "keyLen")
    nonce = test.whole_bytes(nonce_name, f"{nonce_name}Len")
    ad = test.whole_bytes(ad_name, f"{ad_name}Len")
    is_ascon = str(test.vector_set.get("algorithm")).lower().startswith("ascon")
    # With the message of a forgery, the rest of a short tag can be worked out.
    has_message = has_payload and (valid or (is_ascon and bool(test.get("pt"))))
    message = test.whole_bytes("pt", "payloadLen") if has_message else b""
    if "tag" in names:
        body = test.whole_bytes("ct", "payloadLen") if has_payload else b""
        tag = test.whole_bytes("tag", "tagLen")
    else:
        payload_bytes = (test.number("payloadLen") + 7) // 8
        body, tag = test.hex("ct")[:payload_bytes], test.hex("ct")[payload_bytes:]
    if key is None or nonce is None or ad is None or message is None or body is None or tag is None:
        return Misfit.BITS
    vector = Vector(test.label, Inputs(message, ad, key, nonce), body + tag, valid)
    mask = test.hex("secondKey") if is_masked else b""
    return AeadCase(vector, len(tag), has_prefix_tags=is_ascon, mask=mask)


def _hash_case(test: JsonTest, is_customised: bool) -> HashCase | Misfit:
    if not _is_single_call(test):
        return Misfit.CHAIN
    if test.get("key"):
        return Misfit.KIND
    message = test.whole_bytes("msg", "len")
    string = test.whole_bytes("cs", "csLen") if is_customised else b""
    # Sets for fixed-length hashes may carry an outLen of 0.
    output = test.whole_bytes("md", "outLen") if test.get("outLen") else test.hex("md")
    if message is None or string is None or output is None:
        return Misfit.BITS
    return HashCase(Vector(test.label, Inputs(message, string), output))


def _mac_case(test: JsonTest, message_name: str) -> MacCase | Misfit:
    key, message = test.whole_bytes("key", "keyLen"), test.whole_bytes(message_name, "msgLen")
    tag = test.whole_bytes("mac", "macLen")
    if key is None or message is None or tag is None:
        return Misfit.BITS
    return MacCase(Vector(test.label, Inputs(message, key=key), tag, test.flag("testPassed", True)))
