"""Runs a package's tests on every core, under the plain `unittest discover`. MEM_TEST_JOBS=1 turns that off."""

import functools
import os
import sys
import unittest
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

JOBS = int(os.environ.get("MEM_TEST_JOBS") or min((os.cpu_count() or 1) + 1, 8))  # One more, since tests also wait.

_tests = []  # Of all packages. Forked workers inherit them, since they cannot all be pickled.


def in_parallel(package_file):
    """The `load_tests` of a package."""

    def load_tests(loader, _, pattern):
        found = loader.discover(os.path.dirname(package_file), pattern or "test*.py")
        return Parallel(_cases(found)) if JOBS > 1 and sys.platform == "linux" else found

    return load_tests


class Parallel(unittest.TestSuite):
    def __init__(self, tests):
        super().__init__(tests)
        self._first = len(_tests)
        _tests.extend(tests)

    def run(self, result, debug=False):
        pool, outcomes = _started()
        try:
            for test, outcome in zip(self, outcomes[self._first :], strict=False):
                if not result.shouldStop:
                    _report(result, test, *outcome.result())
        except KeyboardInterrupt:
            result.stop()
            raise
        finally:
            if result.shouldStop:
                pool.shutdown(cancel_futures=True)
        return result


@functools.cache
def _started():
    """The first package to run starts them all, so that no core waits at a package's end."""
    pool = ProcessPoolExecutor(JOBS, get_context("fork"))
    return pool, [pool.submit(_outcome, index) for index in range(len(_tests))]


def _cases(suite):
    return [case for each in suite for case in (_cases(each) if isinstance(each, unittest.TestSuite) else [each])]


def _outcome(index):
    result = unittest.TestSuite([_tests[index]]).run(unittest.TestResult())  # The suite sets its class up.
    faults = [f"{test}\n{trace}" for test, trace in result.errors + result.failures]
    return faults, [why for _, why in result.skipped]


def _report(result, test, faults, skips):
    result.startTest(test)
    if faults:
        result.addFailure(test, (AssertionError, AssertionError("\n".join(faults)), None))
    elif skips:
        result.addSkip(test, skips[0])
    else:
        result.addSuccess(test)
    result.stopTest(test)
