"""The `topout` command: Django's own, with Topout's commands first and errors in plain words."""

import io
import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import DatabaseError, connection

from tracker.web.call_stack import roomy


@roomy
def main() -> None:
    """Run the command named in `sys.argv`. An expected failure exits with its reason alone."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "tracker.settings"
    arguments = sys.argv[1:]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the terminal cannot show
    try:
        django.setup()
        if arguments in ([], ["help"], ["--help"], ["-h"]):
            print(_overview())
        else:
            execute_from_command_line(["topout", *arguments])
    except ValidationError as error:
        sys.exit(" ".join(error.messages))
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except DatabaseError as error:
        sys.exit(_explain(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit flushes again
        sys.exit(1)
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted.")


def _explain(error: DatabaseError) -> str:
    if getattr(error.__cause__, "sqlite_errorname", "") in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
        return (
            f"The database {connection.settings_dict['NAME']} is damaged. Move it away, with any "
            "-wal and -shm files beside it, then restore a backup."
        )
    return f"The database could not be used: {' '.join(str(error).split())}"


def _overview() -> str:
    commands = get_commands()
    ours = [name for name, app in commands.items() if app.startswith("tracker.")]
    ours.sort(key=lambda name: (name != "serve", name))
    lines = ["Usage: topout COMMAND [options]. For the options: topout COMMAND --help", ""]
    lines += [f"  {name:18}{load_command_class(commands[name], name).help}" for name in ours]
    lines += ["", "Django's own commands work too, such as migrate and shell."]
    return "\n".join([*lines, "To list them: topout help --commands"])


if __name__ == "__main__":
    main()
