<?php
// For `php -S`: logs each request, and sends what is no file to the application, as a web server's rewrite rules would.
file_put_contents(getenv('REQUEST_LOG'), $_SERVER['REQUEST_URI'] . "\n", FILE_APPEND);
$path = rawurldecode(explode('?', $_SERVER['REQUEST_URI'])[0]);
$root = $_SERVER['DOCUMENT_ROOT'];
if (is_file($root . $path) || is_file("$root$path/index.php")) {
    return false;
}
if (!str_starts_with($path, getenv('REWRITTEN'))) {
    http_response_code(404);
    return;
}
$_SERVER['SCRIPT_NAME'] = $_SERVER['PHP_SELF'] = '/index.php';
unset($_SERVER['PATH_INFO']);
chdir($root);
require "$root/index.php";
