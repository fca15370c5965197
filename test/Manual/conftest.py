# SPDX-License-Identifier: Apache-2.0
def pytest_addoption(parser):
    parser.addoption("--refresh-pictures", action="store_true", help="copy the tutorials' pictures into docs/tutorials")
