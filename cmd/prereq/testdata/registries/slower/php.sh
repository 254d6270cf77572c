# PHP with a package of its own in place of its registry. Composer comes only from the system.
# Only as root.
echo '{"name": "shop/cart", "version": "1.0.0", "autoload": {"files": ["price.php"]}}' | put parts/cart/composer.json
echo '<?php const PRICE = 7;' >parts/cart/price.php
echo '{"require": {"php": ">=8.1", "shop/cart": "1.0.0"}, "repositories": [{"type": "path", "url": "parts/cart"}, {"packagist.org": false}]}' >composer.json
setup; says '✓ loads'
test "$(prereq run -- php -r 'require "vendor/autoload.php"; echo PRICE;')" = 7
