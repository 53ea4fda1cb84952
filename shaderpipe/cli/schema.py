"""`shaderpipe schema`."""

import json
from argparse import Namespace

from shaderpipe.config.schema import Config


def schema(arguments: Namespace) -> int:
    print(json.dumps(Config.model_json_schema(), indent=2))
    return 0
