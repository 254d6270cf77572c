# .NET and Ruby, each with a package of its own in place of its registry.
echo '<configuration><packageSources><clear/></packageSources></configuration>' >nuget.config
project() { echo "<Project Sdk=\"Microsoft.NET.Sdk\"><PropertyGroup><TargetFramework>net8.0</TargetFramework>$1</PropertyGroup>${2-}</Project>"; }
project '' | put Cart/Cart.csproj; echo 'public class Cart { public const int Price = 7; }' >Cart/Cart.cs
project '<OutputType>Exe</OutputType><UseAppHost>false</UseAppHost>' '<ItemGroup><ProjectReference Include="../Cart/Cart.csproj"/></ItemGroup>' | put Shop/Shop.csproj
echo 'System.Console.WriteLine(System.Environment.Version.Major + " " + Cart.Price);' >Shop/Shop.cs
setup; says '✓ built'
test "$(prereq run -- dotnet Shop/bin/Debug/net8.0/Shop.dll)" = '8 7'

fresh; echo 3.3 >.ruby-version
gemspec() { echo "Gem::Specification.new('$1', '1.0') { |s| s.summary = 'x'; s.authors = ['x']; s.files = Dir['lib/*'] }"; }
gemspec cart | put parts/cart/cart.gemspec; echo 'PRICE = 7' | put parts/cart/lib/cart.rb
gemspec shop >shop.gemspec; echo 'require "cart"' | put lib/shop.rb
printf 'gemspec\ngem "cart", path: "parts/cart"\n' >Gemfile
setup; says '✓ loads: shop loads'
test "$(prereq run -- bundle exec ruby -e 'require "shop"; print RUBY_VERSION[0, 3], " ", PRICE')" = '3.3 7'
echo 'require "absent"' >lib/shop.rb
fails setup; says '✗ loads'
