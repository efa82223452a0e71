subdir('unit')

test_python = find_program('python3')
test_environment = {'PYTHONDONTWRITEBYTECODE': '1'}

test('layering', test_python, args: files('tools/layering.py'))
