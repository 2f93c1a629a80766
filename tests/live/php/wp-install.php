<?php
define('WP_INSTALLING', true);
require 'wp-load.php';
require 'wp-admin/includes/upgrade.php';
wp_install('Orchard Notes', 'keeper', 'keeper@example.invalid', true, '', wp_generate_password());
wp_delete_post(1, true);
wp_delete_post(2, true);
