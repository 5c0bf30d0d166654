"""Installs conda-forge packages on a machine without micromamba, and takes the same options."""

import argparse
import asyncio
from pathlib import Path

from rattler import Gateway, MatchSpec, Platform, RepoDataRecord, VirtualPackage, install, solve

CHANNELS = ["conda-forge"]


async def newest(spec: str, platform: Platform) -> RepoDataRecord:
    """The latest build that matches `spec`, whatever it depends on."""
    found = await Gateway().query(CHANNELS, [platform, "noarch"], [MatchSpec(spec)], recursive=False)
    records = [record for subdir in found for record in subdir if not record.track_features]
    if not records:
        raise SystemExit(f"conda-forge has no {spec} for {platform}")
    return max(records, key=lambda record: (record.version, record.build_number))


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prefix", type=Path, required=True)
    parser.add_argument("--platform", type=Platform, default=Platform.current())
    parser.add_argument("--no-deps", action="store_true")
    parser.add_argument("specs", nargs="+")
    args = parser.parse_args()

    if args.no_deps:
        records = [await newest(spec, args.platform) for spec in args.specs]
    else:
        records = await solve(CHANNELS, args.specs, virtual_packages=VirtualPackage.detect())
    await install(records, args.prefix, platform=args.platform, show_progress=False)


if __name__ == "__main__":
    asyncio.run(main())
