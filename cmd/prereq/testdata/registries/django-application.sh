# Django on PostgreSQL with no password, and on Redis with one. Ctrl-C ends the application, and a page that fails is no success.
printf 'django>=5,<6\ndjango-environ\npsycopg[binary]\nredis\n' >requirements.txt
printf '.env\n.venv\n' >.gitignore
printf 'SECRET_KEY=change-me\nDATABASE_URL=postgres://shop@localhost:18821/shop\nCACHE_URL=redis://:hush@localhost:18831/0\n' >.env.example
printf '# Shop\n\n    python manage.py runserver 0.0.0.0:18811\n' >README.md
put manage.py <<'F'
import os, django.core.management
os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
django.core.management.execute_from_command_line()
F
put settings.py <<'F'
import environ
env = environ.Env()
env.read_env(".env")
SECRET_KEY, DEBUG, ROOT_URLCONF = env("SECRET_KEY"), True, "urls"
INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes"]
DATABASES, CACHES = {"default": env.db("DATABASE_URL")}, {"default": env.cache("CACHE_URL")}
F
put urls.py <<'F'
from django import http, urls
from django.contrib.auth.models import User
from django.core.cache import cache
urlpatterns = [urls.path("", lambda _: http.HttpResponse(f"users:{User.objects.count()} {cache.get_or_set('a', 'cached')}"))]
F
up
get "$(url)" | grep -q 'users:0 cached'
fails says 'other machines'
test "$(prereq run -- psql -At -U shop -c 'select rolsuper from pg_roles where rolname = user')" = f

set -m; prereq up --yes --trust >$said 2>&1 & set +m
for _ in $(seq 600); do says 'Ctrl-C ends it' && break; sleep .1; done
get "$(url)" | grep -q users:0
kill -INT $!; wait $! || test $? = 130
fails get http://localhost:18811/ 2>/dev/null

sed -i 's/User.objects.count()/1 \/ 0/' urls.py
fails up
says '✗ answers: .* gives 500'
fails get http://localhost:18811/ 2>/dev/null
prereq stop >$said

# An application that lists no requirements, and whose sample would hide a default of its code.
fresh
printf 'MAIL_PORT=\nWORKERS=2  # for each core\n' >.env.example; echo .env >.gitignore
put app.py <<'F'
import os, dotenv, flask
dotenv.load_dotenv()
port, workers = int(os.getenv("MAIL_PORT", 25)), int(os.environ["WORKERS"])
app = flask.Flask(__name__)
app.route("/")(lambda: f"mail {port}")
F
FLASK_RUN_PORT=18714 up; get "$(url)" | grep -q 'mail 25'; says 'without its empty values'
prereq stop >$said

# A file that was there is the user's.
cp .env.example .env
FLASK_RUN_PORT=18714 fails up; cmp .env .env.example
