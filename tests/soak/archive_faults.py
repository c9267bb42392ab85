"""Archives on a disk that really fills. test_archive_faults.py runs it with a small tmpfs at DISK."""

import itertools
import shutil
import sys
from collections import Counter
from pathlib import Path

from controller.tools.data.archive import archive_rounds
from drivers.errors import UserError
from tests.soak.full_disk import fill
from tests.support.archives import Past


def main(disk, folder, full, step):
    """With more and more room, from none until it is enough. `full` says what is on the small disk."""
    past, endings = Past(folder / "past", released=full == "a released journal"), Counter()
    for room in itertools.count(0, step):
        config, archives = past.copy_to((folder if full == "the archives" else disk) / "copy")
        if full != "both":
            archives = (disk if full == "the archives" else folder) / "archives"
            archives.mkdir()
        fill(disk / "ballast", leave=room)
        try:
            archive_rounds(config, past.BEFORE_ROUND, archives)
            break
        except UserError as error:
            assert "space" in str(error) or "full" in str(error), error
        finally:
            (disk / "ballast").unlink()
        endings["archived" if past.check_whole(config, archives) else "not archived"] += 1
        past.check_that_a_second_run_finishes(config, archives)
        shutil.rmtree(archives)
        shutil.rmtree(config.table.state_dir.parent)
    past.check_that_a_second_run_finishes(config, archives)
    assert endings
    print(f"{full}: {endings.total()} full disks, {dict(endings)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], int(sys.argv[4]))
