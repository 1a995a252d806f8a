"""JUnit XML, which CI systems show as a list of tests."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from lwcbench.base.records import JobKey, Verdict
from lwcbench.base.vocabulary import Status
from lwcbench.report.table import printable

_COUNTS = {"tests": "testcase", "failures": "failure", "skipped": "skipped"}


class Case(NamedTuple):
    suite: str
    name: str
    failure: Sequence[str] = ()  # its lines
    kind: str = "verdict"  # of the failure
    skipped: str | None = None  # why


def of_job(job: JobKey, verdict: Verdict | None, regressions: Sequence[str] = ()) -> Case:
    implementation, platform, build = job
    lines = list(regressions)
    if verdict and not verdict.status.acceptable:
        lines += [f"{verdict.status}: {verdict.reason}", verdict.repeat or ""]
    return Case(
        platform,
        f"{implementation} {build}",
        [line for line in lines if line],
        "regression" if regressions else "verdict",
        verdict.reason if verdict and verdict.status is Status.SKIPPED else None,
    )


def as_xml(title: str, cases: Iterable[Case]) -> bytes:
    root = ElementTree.Element("testsuites", name=printable(title))
    suites: dict[str, ElementTree.Element] = {}
    for case in cases:
        suite, lines = printable(case.suite), list(map(printable, case.failure))
        if suite not in suites:
            suites[suite] = ElementTree.SubElement(root, "testsuite", name=suite)
        test = ElementTree.SubElement(
            suites[suite], "testcase", classname=suite, name=printable(case.name)
        )
        if lines:
            failure = ElementTree.SubElement(test, "failure", type=case.kind, message=lines[0])
            failure.text = "\n".join(lines)
        elif case.skipped is not None:
            ElementTree.SubElement(test, "skipped", message=printable(case.skipped))
    for group in (root, *suites.values()):
        for attribute, tag in _COUNTS.items():
            group.set(attribute, str(len(list(group.iter(tag)))))
        group.set("errors", "0")
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))
