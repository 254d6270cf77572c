# uv neither empties the user's virtual environment nor deletes one that does not fit, and no step sees an activated one.
export PATH=$PATH:$TOOLS/builders/bin UV_OFFLINE=1
fresh; printf '[project]\nname = "x"\nversion = "1"\nrequires-python = ">=3.8"\n' >pyproject.toml; echo 'print(1)' >app.py; uv lock -q || exit 2; commit
uv venv -q; site=$(echo .venv/lib/*/site-packages); mkdir "$site/mine-1.dist-info"; touch "$site/mine.py"
printf 'Metadata-Version: 2.1\nName: mine\nVersion: 1\n' >"$site/mine-1.dist-info/METADATA"
printf 'mine.py,,\nmine-1.dist-info/METADATA,,\nmine-1.dist-info/RECORD,,\n' >"$site/mine-1.dist-info/RECORD"
setup && [ -e "$site/mine.py" ] || fail "the user's package is gone: $(cat /srv/said)"
sed -i 's/^version_info.*/version_info = 3.6.1/' .venv/pyvenv.cfg
setup && [ -e ".venv.old/${site#.venv/}/mine.py" ] && grep -q venv.old /srv/said || fail "an outdated one is not moved aside and named: $(cat /srv/said)"

fresh; printf '[tool.poetry]\nname = "x"\n' >pyproject.toml; touch poetry.lock app.py; commit
printf '#!/bin/sh\necho "Poetry (version 2.1.0)"; env >/srv/seen\n' >/usr/local/bin/poetry; chmod +x /usr/local/bin/poetry
CONDA_PREFIX=/srv/conda VIRTUAL_ENV=/srv/other setup || exit 2
grep -E '^(CONDA_PREFIX|VIRTUAL_ENV)=/srv/(conda|other)' /srv/seen && fail "Poetry would install there"
