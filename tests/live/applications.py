"""MediaWiki and WordPress as Debian packages them, each installed in a folder and served on loopback."""

import getpass
import json
import os
import secrets
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

from tests.crawler import wait_for
from tests.processes import Server

PHP = Path(__file__).parent / "php"
MEDIAWIKI, WORDPRESS = Path("/usr/share/mediawiki"), Path("/usr/share/wordpress")


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


class Application:
    def __init__(self, folder, **variables):
        self.folder, self.root, self._log = folder, folder / "root", folder / "requests.log"
        self.environment = os.environ | {"REQUEST_LOG": str(self._log)} | variables
        self.server = Server(self._command, folder, self.environment)
        self.url = self.environment["ORIGIN"] = f"http://127.0.0.1:{self.server.port}"

    def _command(self, port):
        settings = ("-d", "opcache.enable_cli=1", "-d", "display_errors=0", "-d", "allow_url_fopen=0")
        return ["php", *settings, "-S", f"127.0.0.1:{port}", "-t", self.root, PHP / "router.php"]

    def php(self, *arguments, stdin=""):
        return run("php", *arguments, input=stdin, cwd=self.root, env=self.environment)

    def take_requests(self):
        """Those since the last call."""
        requests = unquote(self._log.read_text()).splitlines()
        self._log.unlink()
        return requests


class MediaWiki(Application):
    def __init__(self, folder, article_path):
        settings = folder / "LocalSettings.php"
        super().__init__(folder, MW_CONFIG_FILE=str(settings), REWRITTEN="/wiki/")
        self.root.mkdir()
        for name in ("index.php", "load.php", "api.php", "resources", "skins"):
            (self.root / name).symlink_to(MEDIAWIKI / name)
        database = ("--dbtype=sqlite", f"--dbpath={folder}/db", f"--confpath={folder}")
        site = (f"--server={self.url}", "--scriptpath=", "--skins=Vector", f"--pass={secrets.token_hex()}")
        self.maintain("install", *database, *site, "Orchard Wiki", "Keeper")
        with settings.open("a") as file:
            file.write(f"$wgArticlePath = '{article_path}'; $wgCacheDirectory = '{folder}/cache';\n")
            file.write("$wgPingback = $wgEnableEmail = $wgUseInstantCommons = false;\n")

    def maintain(self, script, *arguments, stdin=""):
        self.php(MEDIAWIKI / f"maintenance/{script}.php", *arguments, stdin=stdin)

    def write(self, title, text):
        self.maintain("edit", "--user=Keeper", title, stdin=text)


class WordPress(Application):
    def __init__(self, folder, socket, theme, permalinks):
        variables = {"DB_SOCKET": str(socket), "TABLE_PREFIX": f"wp{secrets.token_hex(4)}_", "REWRITTEN": "/"}
        super().__init__(folder, THEME=theme, PERMALINKS=permalinks, **variables)
        # Debian's tree has relative links, and some that lead to packages which it only recommends.
        shutil.copytree(WORDPRESS, self.root, ignore=_dangling_links)
        shutil.copy(PHP / "wp-config.php", self.root)
        self.php(PHP / "wp-install.php")

    def evaluate(self, code, given=None):
        """Run PHP inside WordPress, with `given` as $given."""
        prelude = "require 'wp-load.php'; $given = json_decode(stream_get_contents(STDIN), true);"
        return self.php("-r", prelude + code, stdin=json.dumps(given))


def _dangling_links(folder, names):
    return [name for name in names if not Path(folder, name).exists()]


@contextmanager
def mariadb(folder):
    """Gives the socket of a server that has an empty database called blog, and no port."""
    socket = folder / "socket"
    options = ("--no-defaults", f"--user={getpass.getuser()}", f"--datadir={folder}/data")
    run("mariadb-install-db", *options, "--skip-test-db", "--auth-root-authentication-method=normal")
    command = [
        "/usr/sbin/mariadbd",
        *options,
        f"--socket={socket}",
        "--skip-networking",
        "--innodb-flush-method=nosync",
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            wait_for(lambda: socket.exists() or server.poll() is not None)
            run("mariadb", "--no-defaults", "--user=root", f"--socket={socket}", "--execute=create database blog")
            yield socket
        finally:
            server.terminate()
