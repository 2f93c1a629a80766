<?php
define('DB_NAME', 'blog');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:' . getenv('DB_SOCKET'));
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', getenv('ORIGIN'));
define('WP_SITEURL', WP_HOME);
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
$table_prefix = getenv('TABLE_PREFIX');
$_SERVER['HTTP_HOST'] ??= '127.0.0.1';

require_once ABSPATH . 'wp-includes/plugin.php';
add_filter('pre_http_request', fn() => new WP_Error('offline', 'No request leaves this machine.'));
add_filter('pre_wp_mail', '__return_true');
add_filter('pre_option_show_avatars', '__return_zero');
add_filter('pre_option_posts_per_page', fn() => 3);
add_filter('pre_option_template', fn() => getenv('THEME'));
add_filter('pre_option_stylesheet', fn() => getenv('THEME'));
add_filter('pre_option_permalink_structure', fn() => (string) getenv('PERMALINKS'));
require_once ABSPATH . 'wp-settings.php';
